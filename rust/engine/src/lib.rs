//! What WSRF asks of Godot.
