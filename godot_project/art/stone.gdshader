// Staggered blocks, laid out in world space so that any box can wear them.
shader_type spatial;

uniform vec3 color : source_color;
uniform vec2 block_size = vec2(1.4, 1.0);

varying vec3 place;
varying vec3 facing;

float random(vec2 cell) {
	return fract(sin(dot(cell, vec2(12.99, 78.23))) * 43758.5);
}

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = abs(MODEL_NORMAL_MATRIX * NORMAL);
}

void fragment() {
	vec2 at = (facing.y > 0.5 ? place.xz : facing.x > 0.5 ? place.zy : place.xy) / block_size;
	at.x += random(vec2(floor(at.y), 1.0));
	vec2 to_edge = min(fract(at), 1.0 - fract(at)) * block_size;
	float joint = smoothstep(0.0, 0.05, min(to_edge.x, to_edge.y));
	ALBEDO = color * mix(0.8, 1.1, random(floor(at))) * mix(0.55, 1.0, joint);
	ROUGHNESS = 0.9;
}
