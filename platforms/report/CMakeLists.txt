lightloom_layer(USES lightloom_systems PRIVATE nlohmann_json::nlohmann_json)

# The HTML reports' style, scripts and chart library become one string in the library.
find_file(LIGHTLOOM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_file(LIGHTLOOM_CHART_JS_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(NOT LIGHTLOOM_CHART_JS OR NOT LIGHTLOOM_CHART_JS_LICENCE)
  message(FATAL_ERROR "Chart.js 3 was not found. Install libjs-chart.js, or set LIGHTLOOM_CHART_JS to a chart.min.js "
    "and LIGHTLOOM_CHART_JS_LICENCE to its licence file.")
endif()
file(GLOB assets CONFIGURE_DEPENDS page/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets} ${LIGHTLOOM_CHART_JS})
file(READ ${LIGHTLOOM_CHART_JS} chart_library)
file(READ ${LIGHTLOOM_CHART_JS_LICENCE} chart_licence)
file(READ page/page.css style)
list(FILTER assets INCLUDE REGEX "\\.js$")
set(scripts "")
foreach(asset ${assets})
  file(READ ${asset} script)
  string(APPEND scripts "${script}\n")
endforeach()
file(READ page/page.html page)
string(CONFIGURE "${page}" page @ONLY)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/blank_page.cpp)
file(CONFIGURE OUTPUT ${embedded} @ONLY CONTENT [[
namespace lightloom::report {
const char* blank_page() { return R"lightloom_page(@page@)lightloom_page"; }
}
]])
target_sources(lightloom_report PRIVATE ${embedded})
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
