lightloom_layer(USES lightloom_systems PRIVATE nlohmann_json::nlohmann_json)
