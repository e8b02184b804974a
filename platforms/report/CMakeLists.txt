lightloom_layer(NOT_PERFORMANCE_CRITICAL
  SOURCES
    json_report.cpp run_outputs.cpp
    files/staged_file.cpp files/temporary_files.cpp
    html/delivery_series.cpp html/design_views.cpp html/hop_histogram.cpp html/pages.cpp html/run_page_writer.cpp
    html/scenario_file.cpp html/sweep_page.cpp html/usage_maps.cpp
    text/budget_report.cpp text/calibration_report.cpp text/catalogue.cpp text/comparison_report.cpp
    text/text_report.cpp text/text_table.cpp
    topology/synthesis_drawing.cpp topology/synthesis_report.cpp topology/topology_report.cpp
    traces/recorder.cpp traces/timeline_writer.cpp traces/trace_writer.cpp traces/waveform_writer.cpp
  USES lightloom_systems
  PRIVATE nlohmann_json::nlohmann_json)

# The HTML reports' style, scripts and chart library become one string in the library.
find_file(LIGHTLOOM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_file(LIGHTLOOM_CHART_JS_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(NOT LIGHTLOOM_CHART_JS OR NOT LIGHTLOOM_CHART_JS_LICENCE)
  message(FATAL_ERROR "Chart.js 3 was not found. Install libjs-chart.js, or set LIGHTLOOM_CHART_JS to a chart.min.js "
    "and LIGHTLOOM_CHART_JS_LICENCE to its licence file.")
endif()
set(script_files budget.js charts.js comparison.js csv_export.js heat_map.js layout.js optics.js over_time.js pareto.js
  quantities.js run.js run_maps.js svg_export.js sweep.js sweep_charts.js tasks.js yield.js)
list(TRANSFORM script_files PREPEND html/page/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${script_files} html/page/page.css html/page/page.html ${LIGHTLOOM_CHART_JS})
file(READ ${LIGHTLOOM_CHART_JS} chart_library)
file(READ ${LIGHTLOOM_CHART_JS_LICENCE} chart_licence)
file(READ html/page/page.css style)
set(scripts "")
foreach(file ${script_files})
  file(READ ${file} script)
  string(APPEND scripts "${script}\n")
endforeach()
file(READ html/page/page.html page)
string(CONFIGURE "${page}" page @ONLY)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/blank_page.cpp)
file(CONFIGURE OUTPUT ${embedded} @ONLY CONTENT [[
namespace lightloom::report {
const char* blank_page() { return R"lightloom_page(@page@)lightloom_page"; }
}
]])
target_sources(lightloom_report PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
