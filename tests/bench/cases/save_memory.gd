extends "../case.gd"
## The memory that loading takes, for saves that are as dense as can be. Each gets a process of its
## own, since an allocator keeps what it was given.

const FILE := "user://wsrf/quick.json"
const MEGABYTE := 1 << 20
## `max_megabytes`, and the memory that docs/saving.md promises for it and for each byte of a file.
const LIMIT := 32
const FOR_VALUES := 4 * LIMIT
const FOR_EACH_BYTE := 16

const VALUE := '["String:here"]'
const RECORDS := '"records":{"'
## Each shape has the text that it replaces, what takes its place, and the item to repeat there.
const SHAPES := {
	"integers": [VALUE, "[%s]", "0"],
	"empty arrays": [VALUE, "[%s]", "[]"],
	"arrays of one": [VALUE, "[%s]", "[[[0]]]"],
	"empty dictionaries": [VALUE, "[%s]", '{"Dictionary":[]}'],
	"dictionaries of one": [VALUE, "[%s]", '{"Dictionary":[0,0]}'],
	"entries": [VALUE, '[{"Dictionary":[%s]}]', "#,0"],
	"short strings": [VALUE, "[%s]", '"String:a"'],
	"names": [VALUE, "[%s]", '"StringName:#"'],
	"paths": [VALUE, "[%s]", '"NodePath:a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a"'],
	"objects": [VALUE, "[%s]", '{"Object":[],"class":"Resource","number":#}'],
	"packed strings": [VALUE, '[{"PackedStringArray":[%s]}]', '"a"'],
	"packed numbers": [VALUE, '["PackedFloat64Array:%s"]', "0"],
	"one text": [VALUE, '["String:%s"]', "a"],
	"empty records": [RECORDS, '"records":{%s,"', '"#":{}'],
	"changed records": [RECORDS, '"records":{%s,"', '"#":{"changes":{".":{"a":0}}}'],
	"a summary": ['"summary":{', '"summary":{"site_name":[%s],', '{"":0}'],
}


func run() -> void:
	if not OS.has_feature("linux"):
		return
	ProjectSettings.set_setting("wsrf/save/max_megabytes", LIMIT)
	await start(Levels.of_enemies(1, true))
	if OS.has_environment("WSRF_SHAPE"):
		await _load()
		return
	enemies()[0].loot = ["here"]
	await save()
	var usual := FileAccess.get_file_as_string(FILE)
	for shape: String in SHAPES:
		var megabytes := await _write_largest(usual, SHAPES[shape])
		var limit := FOR_VALUES + FOR_EACH_BYTE * megabytes
		var label := "memory to load %.1f MB of %s" % [megabytes, shape]
		var peak := figure_of_new_process("save_memory", "WSRF_SHAPE", "written")
		bound(label, peak, roundf(limit), "MB")


## Shrinks the save until it is no longer refused, and returns its size.
func _write_largest(usual: String, shape: Array) -> float:
	var size := LIMIT * MEGABYTE * 0.99
	while true:
		var text := usual.replace(shape[0], shape[1] % _repeat(shape[2], size))
		require(text != usual, "the save has the text to replace")
		FileAccess.open(FILE, FileAccess.WRITE).store_string(text)
		var ticket := WSRF.quick_load()
		await _until_read(ticket)
		if ticket.result.code != "save_too_large":
			size = text.length()
			break
		size *= 0.8
	return size / MEGABYTE


func _until_read(ticket: WSRFTicket) -> void:
	while ticket.phase in ["validate", "read"] and not ticket.result:
		OS.delay_msec(5)
		await frames(1)
	WSRF.cancel_operation(ticket.id)
	await ticket.wait()


## A # in the item stands for its number.
func _repeat(item: String, size: float) -> String:
	if "#" not in item:
		return (item + ",").repeat(int(size / (item.length() + 1))) + item
	var thousand := ",".join(range(1000).map(func(low): return item.replace("#", "#%03d" % low)))
	var count := int(size / (thousand.length() + 3000))
	return ",".join(range(count).map(func(high): return thousand.replace("#", str(high + 1))))


func _load() -> void:
	var peak_before := _peak_kibibytes()
	ProjectSettings.set_setting("wsrf/operations/timeout_seconds", 600)
	if (await WSRF.quick_load().wait()).ok:
		print("figure ", (_peak_kibibytes() - peak_before) / 1024)


func _peak_kibibytes() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ).get_buffer(4096)
	return status.get_string_from_ascii().get_slice("VmHWM:", 1).get_slice("kB", 0).to_int()
