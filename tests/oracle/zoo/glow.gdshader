shader_type spatial;

instance uniform float glow = 0.0;

void fragment() {
	EMISSION = vec3(glow);
}
