shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never;

varying vec3 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
}

void fragment() {
	float drift = sin(place.x * 2.3 + TIME * 0.9 + sin(place.y * 2.0 - TIME) * 1.4);
	float wisps = sin(place.x * 5.1 - TIME * 1.3 + place.y * 3.0);
	ALBEDO = vec3(0.78, 0.85, 0.95);
	ALPHA = (0.5 + 0.16 * drift + 0.08 * wisps) * smoothstep(3.0, 0.6, place.y);
}
