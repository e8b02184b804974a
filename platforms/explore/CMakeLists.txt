lightloom_layer(NOT_PERFORMANCE_CRITICAL
  SOURCES
    background_thread.cpp blocked_signals.cpp calibration.cpp comparison.cpp comparison_warnings.cpp pareto.cpp process_pool.cpp
    progress_line.cpp run_together.cpp saturation_search.cpp slurm.cpp sweep.cpp sweep_folder.cpp sweep_manifest.cpp
    sweep_run.cpp sweep_runner.cpp sweep_scenarios.cpp sweep_seeds.cpp sweep_table.cpp sweep_values.cpp
    sweep_views.cpp sweep_warnings.cpp
  USES lightloom_debug lightloom_report)
