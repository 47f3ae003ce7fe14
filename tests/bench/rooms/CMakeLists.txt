add_custom_target(bench_rooms DEPENDS tickwire)
