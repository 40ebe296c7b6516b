@tool
extends RefCounted
## One row of the slot list: a slot and its save, in a player's words.

const Failures := preload("../parts/failures.gd")

var name: String
## Null if the slot is empty, or its file can't be described.
var save: WSRFSaveInfo
## Why the save can't be loaded, as the code of a `WSRFResult`. It is empty for a sound one.
var failure: String = ""


func _init(slot_name: String, its_save: WSRFSaveInfo) -> void:
	name = slot_name
	save = its_save
	if save and save.too_new:
		failure = "future_version"
	elif not save and not Engine.is_editor_hint() and WSRF.has_save(name):
		failure = "corrupt_save"


## The names of the game's numbered slots, in order.
static func numbered() -> PackedStringArray:
	var names: PackedStringArray = []
	for index: int in maxi(1, ProjectSettings.get_setting_with_override(&"wsrf/game/slots")):
		names.append("slot_%d" % (index + 1))
	return names


## Moves the kept copy that `load_ticket` loads back into its slot, where the save keeps aside
## whatever was there. It is static, since the load frees the slot list.
static func recover(load_ticket: WSRFTicket, slot_name: String) -> void:
	var loaded: WSRFResult = await load_ticket.wait()
	if not loaded.ok:
		return
	var copy: String = WSRF.active_slot
	WSRF.active_slot = slot_name
	var saved: WSRFResult = await WSRF.quick_save().wait()
	if saved.ok:
		WSRF.delete_save(copy)


func is_empty() -> bool:
	return not save and not failure


func is_kept() -> bool:
	return save and save.kept


## The slot's own title or, for a kept copy, that of the slot that it came from.
func title() -> String:
	var own: String = save.kept_from if is_kept() else name
	var number: int = numbered().find(own) + 1
	return tr("Slot {number}").format({"number": number}) if number else own


func heading() -> String:
	if not save or save.cycle == 0:
		return title()
	return "%s  ·  %s" % [title(), tr("New Game+ {cycle}").format({"cycle": save.cycle})]


func place() -> String:
	if failure:
		return tr(Failures.REASONS[failure])
	if not save:
		return tr("Empty")
	var names: PackedStringArray = []
	for part: String in [save.site_name, save.world_name]:
		if part:
			names.append(tr(part))
	return ", ".join(names).replace("\n", " ")


## The play time, and the date on the player's own clock.
func times() -> String:
	if not save or save.saved_at == 0.0:
		return ""
	var played: int = int(save.play_seconds)
	var minutes: int = int(save.play_seconds / 60.0)
	var local: int = int(save.saved_at) + Time.get_time_zone_from_system().bias * 60
	var date: String = Time.get_datetime_string_from_unix_time(local, true).left(-3)
	return "%d:%02d:%02d  ·  %s" % [int(minutes / 60.0), minutes % 60, played % 60, date]
