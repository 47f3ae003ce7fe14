add_custom_target(bench_soak DEPENDS tickwire)
