lightloom_layer(USES lightloom_report PRIVATE nlohmann_json::nlohmann_json)
