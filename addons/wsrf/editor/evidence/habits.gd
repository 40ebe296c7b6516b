@tool
extends RefCounted
## What a thing does, as its nodes, scripts, connections and animations show it.

const Patterns := preload("../setup/patterns.gd")
const Thing := preload("thing.gd")

const STEERS := (
	"Input\\.get_(axis|vector|action_strength|action_raw_strength|joy_axis)\\("
	+ "|(?i)is_action\\w*\\(.*(left|right|forward|jump|move|flap|thrust)"
	+ "|key_pressed\\(KEY_(A|W|LEFT|UP)\\)"
)
const MOVES := (
	"move_and_(slide|collide)|\\b(linear_)?velocity(\\.[xyz])?\\s*[-+]?=[^=]|apply_\\w*(impulse"
	+ "|force)|(?<![\\w.])((self|owner|parent|actor|enemy"
	+ "|get_parent\\(\\))\\.)?((global_)?(position|transform\\.origin)(\\.[xyz])?\\s*([-+]="
	+ "|=.*(move_toward|lerp|\\+))|(global_)?translate\\w*\\(|move_local_[xy])"
	+ '|progress(_ratio)?\\s*\\+=|tween_property\\(self, *"(global_)?position'
)
const HEALTH := (
	"(?im)^(@.*)?var _?(current_?|cur_|curr_|max_?|enemy_|boss_)?(health|hp|hit_?points|life|lives"
	+ "|durability)(_?points)?\\b"
)
const IS_HURT := (
	"(?im)^func _?(on_)?((take|receive|apply|get|got|was)_?(damage|dmg|hit|hurt)\\w*|damaged?|hit"
	+ "|hurt|die|died|death|kill|killed|stomp\\w*|squash\\w*)\\("
)
const BREAKS := "(?im)^func _?(on_)?(break|shatter|smash|destruct|crack|cut|chop)\\w*\\("
const HURT_PART := "(?i)hurt_?(box|area)|health(?!_?bar)|damage_?(able|receiver)|destruct|breakable"
const HARMS := (
	"(?i)(?<!self|super)\\.(_?(take|receive|apply|deal|get|on|do)_?(damage|dmg|hit|hurt)\\w*"
	+ "|damage\\w*|hit|hurt\\w*|die|kill\\w*|respawn\\w*|game_over|(lose|reduce|decrease"
	+ "|remove)_?(health|life|hp)\\w*)(\\(|\\.call)|\\w\\.(current_|player_)?(health|hp"
	+ "|lives)\\s*-=|reload_current_scene|(has_method|call|call_deferred)\\(&?[\"'](take_?damage"
	+ "|damage|hit|hurt|die|kill)|player_(died|hit|hurt|killed|damaged)\\w*(\\.emit|[\"']\\s*[,)])"
)
const HAS_DAMAGE := "(?im)^(@.*)?(var|const) \\w*(damage|dmg)(_amount|_value)?\\b"
const HARM_PART := "(?i)hit_?(box|area)|(kill|death|damage|attack|hazard)_?(zone|area|box)"
const HUNTS := (
	"(?i)(?<![a-z])(chas(e|ing)|patrol|wander|aggro|pursu|can_see|line_of_sight|seek_|attack_range)"
	+ "|(direction_to|distance_to|distance_squared_to|look_at)\\(.*(player|target)"
	+ "|(player|target)\\w*\\.(global_)?(position|transform\\.origin)(\\.[xyz])?\\s*[-<>]\\s"
)
const HUNT_PART := "(?i)chase|patrol|wander|aggro|beehave|behaviou?r_?tree|player_?detect"
const TOUCH := "(body|area)(_shape)?_entered|get_overlapping_|overlaps_(body|area)"
const IS_USED := (
	"(?im)^func _?(on_)?(player_)?(interact|use|activate|action|pick_?up|collect)\\w*\\("
	+ "|is_action\\w*\\(|interact\\w*(\\.connect|\\s*=)"
)
const GIVES := (
	"(?i)\\.(add_(?!child|to_group|theme|sibling|exception|collision|constant|excl)|collect"
	+ "|pick_?up|give|gain|grant|heal|restore|increase|increment|unlock|obtain|acquire|equip"
	+ "|upgrade|refill)\\w*\\(|\\w\\.\\w*(coin|score|gold|money|gem|key|health|hp|ammo|point|star"
	+ "|live|xp|soul|count|mana)\\w*\\s*\\+=|\\w\\.(has|can)_\\w+\\s*=\\s*true|(inventory|items"
	+ "|keys)\\.(append|insert|push_back)|(collect|pick_?up|picked|grabbed|obtained)\\w*(\\.emit"
	+ "|[\"'])|func _?(on_)?(collect|pick)"
)
const HIDES := "(?<![\\w.])(self\\.)?(hide\\(\\)|visible\\s*=\\s*false)"
const OPENS := (
	"(?im)^(@.*)?var _?(is_?|has_|was_|been_|door_|chest_)*(open|opened|closed|locked|unlocked"
	+ "|pulled|looted|toggled|switched|flipped)\\b|^func _?(open|unlock|pull)(_?(door|gate|chest"
	+ "|lever))?\\(|(play|travel)\\(&?[\"']\\w*open"
)
const PLAYS_BY_NAME := "\\.play\\(&?[\"']"
const PLAYS_ANY := "\\.(play\\((?!&?[\"'][^\"']*[\"'][,)]|\\))|play_backwards|travel|queue\\()"
const LOCKS := "(?im)^(@.*)?var (\\w*_)?((un)?lock(ed)?|keys?)(_|\\b)|\\b(has|use)_key"
const SWITCHES := (
	"(?im)^(@.*)?var _?(is_?|has_|was_)?(on|active|activated|pressed|triggered|used)\\b"
	+ "|\\.(open|unlock|toggle|activate)\\w*\\("
)
const LEADS_AWAY := (
	"(?im)change_scene|(change|load|switch|goto|go_to|next|transition_to)_?(new_|next_"
	+ "|to_)?(level|scene|room|map|world|stage)|@export_file\\(.*scn|^@export.*var (target"
	+ "|destination|connected|new|to)_(scene|level|room|map)"
)
const TALKS := "(?i)dialog|\\btalk|conversation"
const SETS_RESPAWN := (
	"(?im)^\\s+[\\w.]*(check_?point|respawn_?(p|l)|spawn_?(point|pos|loc)|last_(bonfire|bench"
	+ "|save|spawn))\\w*\\s*=[^=]|(set|save|update|activate|register|reach)\\w*(check_?point"
	+ "|respawn|spawn_?(point|pos))\\w*\\(|check_?point\\w*\\.emit"
)
const SAVES := "(?i)\\.save(_?(game|data|progress|player)\\w*)?\\("
const WAITS := "create_timer|create_tween|timeout|\\.start\\(|_process\\("
const GIVES_WAY := (
	"(?i)freeze\\s*=\\s*false|[\"']freeze[\"'],\\s*false|gravity_scale|(?<![a-z])(fall(ing)?"
	+ "|crumbl\\w+|collaps\\w+)(?![a-z])"
)
const EXPIRES := "(?i)life_?(time|span)|screen_exited|time_to_live|max_(range|distance)|travell?ed"
const BOX := "(?i)(hit|hurt)_?(box|area)"
const RECEIVES := "(?im)^signal (damaged|hurt|\\w*(received|taken))|^(@.*)?var \\w*health"
const REWARDS := "(?im)^(@.*)?var _?(has|is|was|already)_(dropped|given|rewarded|claimed)\\b"
const REMOVES := "(?<![\\w.])_?(body|area|enemy|other)(\\.get_parent\\(\\))?\\.queue_free"

var is_character: bool
var is_loose: bool
var is_solid: bool
var is_seen: bool
var steers: bool
var moves: bool
var has_health: bool
## It has health, or a way to be hurt or broken.
var is_mortal: bool
var breaks: bool
var harms: bool
var hunts: bool
## It looks ahead or turns around, as a creature does and a saw does not.
var turns: bool
var spawns: bool
var is_touched: bool
var is_used: bool
var gives: bool
var frees_itself: bool
var vanishes: bool
var expires: bool
var opens: bool
## It has an animation that opens it, but its scripts play only others.
var stays_shut: bool
var locks: bool
var switches: bool
var leads_away: bool
var talks: bool
var sets_respawn: bool
var saves: bool
## A timer, a tween or an animation changes it in play.
var runs: bool
var gives_way: bool
## It hands out a reward once.
var rewards: bool


func _init(thing: Thing) -> void:
	_read_body(thing)
	_read_fighting(thing)
	_read_use(thing)


func _read_body(thing: Thing) -> void:
	# A plain root may only wrap the body.
	var is_wrapper := not thing.root.is_a("CollisionObject")
	is_character = thing.root.is_a("CharacterBody") or (is_wrapper and thing.has("CharacterBody"))
	is_loose = thing.root.is_a("RigidBody")
	is_solid = thing.has("PhysicsBody", "CSGShape3D")
	is_seen = (
		thing.has("Sprite", "AnimatedSprite", "GeometryInstance3D", "Polygon2D", "MeshInstance2D")
		or thing.has("Line2D", "GPUParticles2D", "CPUParticles2D", "TileMapLayer")
		or thing.says("func _draw\\(")
		or thing.parts.values().any(_is_drawn_otherwise)
	)
	steers = thing.says(STEERS)
	moves = thing.says(MOVES)
	frees_itself = thing.frees_itself()
	vanishes = frees_itself or thing.root_says(HIDES) or "hide" in thing.called
	expires = frees_itself and (thing.says(EXPIRES) or "screen_exited" in thing.heard)
	runs = moves or thing.has("Timer", "AnimationMixer") or thing.says(WAITS)
	gives_way = thing.says(GIVES_WAY) or thing.has_animation(GIVES_WAY)


func _read_fighting(thing: Thing) -> void:
	has_health = thing.says(HEALTH)
	breaks = thing.says(BREAKS)
	hunts = thing.has("NavigationAgent") or thing.says(HUNTS) or thing.has_named(HUNT_PART)
	turns = thing.has("RayCast") or thing.says("flip_h|scale\\.x")
	spawns = thing.says("\\.instantiate\\(")
	is_mortal = has_health or breaks or thing.says(IS_HURT)
	is_mortal = is_mortal or (thing.is_placed and thing.root_says("(?m)^func destroy\\("))
	harms = thing.root_says(HARMS) or thing.root_says(HAS_DAMAGE) or thing.root_says(REMOVES)
	for part: Thing.Part in thing.parts.values().slice(1):
		_read_box(part)
	# A part that takes damage hands it on to its owner, which harms nobody else.
	harms = harms or (not is_mortal and (thing.says(HARMS) or thing.says(HAS_DAMAGE)))


## Games disagree on which of a hit box and a hurt box deals the damage, so its script decides.
func _read_box(part: Thing.Part) -> void:
	var title := part.title()
	var source := part.source if Patterns.matches(BOX, title) else null
	if source and (source.says(IS_HURT) or source.says(RECEIVES)):
		is_mortal = true
	elif source and source.says(HAS_DAMAGE):
		harms = true
	elif Patterns.matches(HURT_PART, title):
		is_mortal = true
	elif Patterns.matches(HARM_PART, title):
		harms = harms or moves or hunts or not is_mortal


func _read_use(thing: Thing) -> void:
	var heard := " ".join(thing.heard)
	is_touched = thing.says(TOUCH) or Patterns.matches(TOUCH, heard)
	is_used = thing.says(IS_USED) or thing.has_named("(?i)interact") or "interact" in heard
	gives = thing.says(GIVES)
	var can_open := thing.has_animation("(?im)^(\\w+_)?open")
	var plays_by_name := thing.says(PLAYS_BY_NAME) and not thing.says(PLAYS_ANY)
	stays_shut = can_open and plays_by_name and not (thing.says(OPENS) or thing.says("(?i)open"))
	opens = thing.says(OPENS) or (can_open and not stays_shut)
	locks = thing.says(LOCKS)
	switches = thing.says(SWITCHES)
	leads_away = thing.says(LEADS_AWAY)
	talks = thing.says(TALKS) or thing.has_named(TALKS)
	sets_respawn = thing.says(SETS_RESPAWN) or thing.root_says("(?m)^func (rest|sit)\\(")
	saves = thing.says(SAVES)
	rewards = spawns and thing.root_says(REWARDS)


## By an imported model, or by a plain rectangle that stands in for a picture.
static func _is_drawn_otherwise(part: Thing.Part) -> bool:
	return part.is_model() or part.child_of_type("ColorRect") or part.child_of_type("TextureRect")
