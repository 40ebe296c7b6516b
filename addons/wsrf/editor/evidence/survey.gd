@tool
extends RefCounted
## Reads the project's files for Set Up Game, a little at a time. To cancel, stop calling `step`.

const Project := preload("../project.gd")
const Proposal := preload("proposal.gd")

## Complete once `step` has returned false.
var proposals: Array[Proposal] = []
## The files that could not be read, each with the reason.
var unread: Dictionary[String, String] = {}
## The file that the last step was about.
var current := ""

var _steps: Array[Callable] = []
var _done := 0


func _init(_project := Project.new(false)) -> void:
	pass


## Does the work for one file. False once nothing is left.
func step() -> bool:
	if _done < _steps.size():
		_steps[_done].call()
		_done += 1
	return _done < _steps.size()


## From 0 to 1.
func progress() -> float:
	return float(_done) / _steps.size() if _steps else 1.0


## Does all the steps that are left.
func finish() -> Array[Proposal]:
	while step():
		pass
	return proposals
