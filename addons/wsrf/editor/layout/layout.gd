@tool
@abstract
extends RefCounted
## Where one site's helpers go, from the bounds of its actor and what stands around it.

enum Footing { GOOD, IN_WALL, OVER_VOID }

## The transform of a marker under `parent`. `rank` 0 is the best spot, and 1 the one beside it.
@abstract func spot_for(parent: Node, rank: int) -> Variant

## The transform under `parent` of a player who has just come out of the actor.
@abstract func spot_before(parent: Node) -> Variant

## How a player would stand at a transform under `parent`.
@abstract func judge(parent: Node, spot: Variant) -> Footing

@abstract func make_marker() -> Node

## A tight one is touched only by a player who touches the actor.
@abstract func make_area(is_tight := false) -> Node

@abstract func make_view() -> Node
