extends Control


func show_progress(ratio: float) -> void:
	($Progress as ProgressBar).value = ratio
