extends RefCounted
## One step of a history, read from its text:
##
##   take key cave/pot     a move of kinds.gd: the method, the piece and the thing
##   lift crate cave/crate
##   put cave.west 40      puts the crate down, in that place and column
##   walk west             to one of the stands, which loads and unloads rooms
##   leave swap tower      by a method of doors.gd: change_scene, reload, swap or replace
##   go cave west          by `WSRF.go_to` or `go_to_generated`, to the spawn point of a stand
##   stray                 plays in the generated level's twin, forgets that, and comes back
##   forget cave           by `WSRF.forget_world`
##   detach                takes the level out of the tree, and puts it back
##   toggle                switches the layers of scene tiles off and on
##   rest fire             or "rest flag", after which a death is a roll back
##   travel cave fire
##   die, save, load, new_game, wait
##   earn 5                adds to the souls that the player drops
##   perish, recover       a reported death; a walk to its drop and back
##   start, continue       by `WSRF.start_game` and `continue_game`
##   end                   by `WSRF.end_game`, and then continues; "end held" does so in a cutscene
##   next_cycle            by `WSRF.new_game_plus`; "next_cycle lit" keeps the sites
##   autosave              lets the timer run out; "autosave held" does so in a cutscene
##   title                 goes to the title screen, and loads; "title save" saves there first
##   quit                  goes on in a new process, and loads; "quit save" saves on quitting
##   update                the same, and the new process has the game's update
##
## The game settles and is judged after each step, unless its text ends in a haste: " &" for a next
## step in the same frame, or " ~" for one a few frames later.

const SAME_FRAME := "&"
const SOON := "~"

var text: String
var verb: String
var arguments: Array
var haste := ""
## The thing that a move is made on, or "" for any other step.
var thing := ""


func _init(step_text: String) -> void:
	text = step_text.strip_edges()
	arguments = Array(text.split(" "))
	verb = arguments.pop_front()
	if arguments and arguments.back() in [SAME_FRAME, SOON]:
		haste = arguments.pop_back()
	if arguments and "/" in arguments.back():
		thing = arguments.back()


func kind() -> String:
	return thing.get_slice("/", 1)


func ends_process() -> bool:
	return verb in ["quit", "update"]
