@tool
extends RefCounted
## Changes a line of a file, whatever its line endings and with or without a byte order mark.

const BOM := [0xEF, 0xBB, 0xBF]


static func of(text: String) -> PackedStringArray:
	return text.replace("\r\n", "\n").split("\n")


## The line may have moved, if no other is like it. Empty if it is not there.
static func replace(text: String, number: int, old: String, replacement: String) -> String:
	var bare := of(text)
	var at := number - 1
	if at >= bare.size() or bare[at] != old:
		if bare.count(old) != 1:
			return ""
		at = bare.find(old)
	var lines := text.split("\n")
	lines[at] = replacement + lines[at].trim_prefix(old)
	return "\n".join(lines)


## The text as bytes, with a byte order mark if the file had one.
static func encode(text: String, file: PackedByteArray) -> PackedByteArray:
	var mark := PackedByteArray(BOM)
	var start := mark if file.slice(0, mark.size()) == mark else PackedByteArray()
	return start + text.to_utf8_buffer()
