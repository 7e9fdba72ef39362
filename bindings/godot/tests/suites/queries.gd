extends "../case_3d.gd"
## Every query on the ground, in a yard whose answers are known.

const COMPLETE := WayfarePath3D.STATUS_COMPLETE
const NORTH_WEST := Vector3(-8, 0, -6)


func _ready() -> void:
	bake_yard()


func test_paths() -> void:
	var path := query.path(WEST, EAST)
	equal([path.status, path.points[0], path.points[-1]], [COMPLETE, WEST, EAST])
	near(path.length, DETOUR, 0.2)
	near(path.point_at(path.length / 2), Vector3(0, 0, 5.5), 0.1)
	equal(query.path_points(WEST, EAST), path.points)
	near(query.exact_path(WEST, EAST).length, path.length, 0.01)
	near(query.path_cost(WEST, EAST), path.cost, 0.001)
	equal(query.paths([WEST, WEST], [NORTH_WEST, EAST])[1].points, path.points)
	equal(query.path_to_nearest(WEST, [Vector3(2, 0, 0), Vector3(-2, 0, -9)]).goal_index, 1)
	var outside := Vector3(-15, 0, 0)
	equal(query.path(WEST, outside).get_invalid_reason(), "goal_off_mesh")
	equal(query.path_cost(WEST, outside), INF)
	query.snap = 5
	check(query.is_reachable(WEST, outside))


func test_natural_paths() -> void:
	query.clearance = 0.8
	var plain := query.path(WEST, EAST)
	near(plain.point_at(plain.length / 2).z, 6.3, 0.15)
	query.smooth = true
	var points := query.path_points(WEST, EAST)
	for index in points.size() - 2:
		var turn := (points[index + 1] - points[index]).angle_to(
			points[index + 2] - points[index + 1]
		)
		check(turn < deg_to_rad(15.5))


func test_path_follows_the_ground() -> void:
	add_box(Vector3(3, 0.35, 4), Vector3(-8, 0.175, -3))
	world.bake_navigation_mesh(false)
	query.follow_ground = true
	check(query.path(Vector3(-8, 0, 2), Vector3(-8, 0, -8)).point_at(5).y > 0.1)


func test_search_route_and_flow_field() -> void:
	var search := query.start_search(WEST, EAST)
	var steps := 0
	while not search.step(1):
		steps += 1
	check(steps > 0)
	near(search.finish().length, DETOUR, 0.2)
	var route := query.route(WEST, EAST)
	equal(route.status, COMPLETE)
	near(route.cost, DETOUR, 3.0)
	equal(route.refine(WEST, route.portals.size() + 1).points[-1], EAST)
	var field := query.flow_field([Vector3(10, 0, -9), EAST])
	equal(field.sample(WEST).goal_index, 1)
	near(field.sample(WEST).next, Vector3(-0.7, 0, 5.5), 0.4)
	near(field.path_from(WEST).length, DETOUR, 0.3)


func test_points_rays_and_polygons() -> void:
	near(query.nearest(Vector3(-0.7, 0.5, 0)), Vector3(-1, 0, 0), 0.03)
	equal(query.nearest(Vector3(0, 30, 0)), null)
	near(query.nearest_in_box(WEST + Vector3(0, 9, 0), Vector3(1, 10, 1)), WEST, 0.001)
	near(query.height_at(WEST + Vector3.UP), 0.0, 0.001)
	near(query.slide(Vector3(-1.2, 0, 0), Vector3(0, 0, 1)), Vector3(-1, 0, 1), 0.03)
	var ray := query.raycast(WEST, EAST)
	check(ray.blocked)
	near(ray.distance, 7.0, 0.03)
	near(ray.normal, Vector3.LEFT, 0.01)
	near(query.nearest_wall(Vector3(-3, 0, 0), 5).distance, 2.0, 0.03)
	equal(query.nearest_wall(Vector3(-6, 0, 0), 1), {})
	check(covers(query.random_point(1)) and query.random_point(1) != query.random_point(2))
	near(query.random_point_near(WEST, 2, 5), WEST, 2.0)
	check(query.polygon_at(WEST) in query.polygons())
	near(query.walkable_area(), 2 * 10.5 * 19 + 2 * 2, 1.5)


func test_costs_flee_and_dangers() -> void:
	var costs := query.costs(WEST, [NORTH_WEST, EAST, Vector3(90, 0, 0)])
	near(costs[0], 6.0, 0.1)
	near(costs[1], DETOUR, 0.4)
	equal(costs[2], INF)
	check(query.flee(WEST, [Vector3(-8, 0, 3)], 6).points[-1].z < -4)
	var extra := WayfarePathCosts3D.new()
	extra.add_danger(Vector3(-8, 0, -3), 2, 50)
	near(query.path_with(WEST, NORTH_WEST, extra).length, 7.5, 0.6)
	extra = WayfarePathCosts3D.new()
	extra.max_cost = 3
	equal(query.path_with(WEST, NORTH_WEST, extra).status, WayfarePath3D.STATUS_PARTIAL)


func test_cost_functions_may_use_the_query() -> void:
	var link := add_link()
	world.publish()
	var extra := WayfarePathCosts3D.new()
	extra.links = func(node: Node) -> float: return INF if node == link else 1.0
	near(query.path_with(WEST, EAST, extra).length, DETOUR, 0.3)
	extra.ground = func(at: Vector3, _area: String) -> int: return 2 if covers(at) else 1
	near(query.path_with(WEST, NORTH_WEST, extra).cost, 12.0, 0.01)


func test_reach() -> void:
	var middle := Vector3(-6, 0, 0)
	var reach := query.reach(middle, 3)
	near(reach.area(), PI * 9, 0.6)
	check(reach.contains(WEST) and not reach.contains(NORTH_WEST))
	near(reach.cost_at(WEST), 2.0, 0.01)
	near(reach.path_to(WEST).length, 2.0, 0.01)
	near(reach.outlines()[0][0].distance_to(middle), 3.0, 0.05)
	near(float(reach.candidates(1.0).size()), PI * 9, 6.0)
	var northmost := func(at: Vector3, _cost: float) -> Variant:
		return -at.z if reach.contains(at) and at.x < -6 else null
	near(reach.best(0.25, northmost).position, middle + Vector3(0, 0, -3), 0.8)
	near(reach.cheapest(func(at: Vector3) -> bool: return at.x < -8).cost, 2.0, 0.3)


func test_sight_and_cover() -> void:
	var door := add_door({"open": false})
	world.publish()
	var sight := world.sight()
	var eye := WEST + Vector3.UP
	var lines := [Vector3(8, 1, 0), Vector3(-8, 1, 5)]
	check(sight.is_clear(eye, lines[1]) and not sight.is_clear(eye, lines[0]))
	near(sight.first_hit(eye, lines[0]).distance, 7.5, 0.01)
	equal(Array(sight.are_clear([eye, eye], lines)), [false, true])
	equal(sight.first_hits([Vector3(-3, 1, 6.5)], [Vector3(3, 1, 6.5)])[0].blocker, door)
	door.free()
	world.publish()
	var threat := Vector3(8, 1.6, 6.5)
	var reach := query.reach(Vector3(-4, 0, 6.5), 8)
	var cover := reach.cover(world.sight(), [threat])
	near(reach.cover(world.sight(), [threat], 1.6, 0).cost, 2.1, 0.3)
	near(cover.cost, 2.6, 0.3)
	check(not world.sight().is_clear(threat, cover.position + Vector3(0, 1.6, 0)))


func test_diagnosing() -> void:
	equal(world.why_no_mesh(WEST), {})
	equal(world.why_no_mesh(Vector3(-0.7, 0, 0)).kind, "near_wall")
	var gap := Transform3D(Basis.IDENTITY, Vector3(0, 1, 6.5))
	check(world.try_obstacle(box(Vector3(1, 2, 2)), gap, [WEST], [EAST]).cuts_apart)
	add_box(Vector3(1, 4, 2.1), Vector3(0, 2, 6.05))
	world.bake_navigation_mesh(false)
	var finding := world.explain(add_agent(WEST), EAST)
	equal(finding.kind, "narrow_gap")
	near(finding.position, Vector3(0, 0, 7.55), 1.0)
	check(world.check().any(func(found: Dictionary) -> bool: return found.kind == "narrow_gap"))


func test_queries_on_threads_while_the_world_changes() -> void:
	var queries := [world.create_query(), world.create_query()]
	var lengths := PackedFloat32Array([0, 0])
	var search := func(index: int) -> void:
		for repeat in 200:
			lengths[index] = queries[index].path(WEST, EAST).length
	var task := WorkerThreadPool.add_group_task(search, 2)
	world.bake_navigation_mesh(false)
	WorkerThreadPool.wait_for_group_task_completion(task)
	near(lengths[0], DETOUR, 0.2)
	equal(lengths[0], lengths[1])
