extends Node2D

signal rang(times)
