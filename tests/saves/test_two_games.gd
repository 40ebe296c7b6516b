# needs: desktop
extends WSRFTest
## Two running copies of a game share one save folder.

const SAVES := 60


func test_neither_fails_the_saves_of_the_other():
	write_file("user://wsrf/quick.json.1.tmp", "{")
	var other := start_process("keep_saving")
	await other.said("saving")
	var codes := {}
	for _save in SAVES:
		codes[(await WSRF.quick_save().wait()).code] = true
	write_file("user://stop", "")
	await other.said("stopped")
	assert_eq(codes.keys(), ["ok"])
	assert_eq(FileAccess.get_file_as_string("user://codes"), "ok")
	other.kill()
	var files := Array(DirAccess.get_files_at("user://wsrf"))
	assert_eq(files.filter(func(file): return file.ends_with(".tmp")), [])


func keep_saving():
	var codes := {}
	print("saving")
	while not FileAccess.file_exists("user://stop"):
		codes[(await WSRF.quick_save().wait()).code] = true
	write_file("user://codes", ",".join(codes.keys()))
	print("stopped")
	await until(func(): return false)
