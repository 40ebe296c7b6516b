shader_type canvas_item;

uniform float flash = 0.0;
uniform vec4 tint : source_color = vec4(1.0);
instance uniform float glow = 0.0;

void fragment() {
	COLOR = mix(COLOR, tint, flash + glow);
}
