shader_type spatial;
render_mode unshaded;

varying vec2 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	float wave = sin(place.y * 2.2 + sin(place.x * 0.9 + TIME) * 1.3) * sin(place.x * 0.6 - TIME * 0.4);
	ALBEDO = mix(vec3(0.06, 0.14, 0.2), vec3(0.1, 0.22, 0.28), smoothstep(0.6, 1.0, wave));
}
