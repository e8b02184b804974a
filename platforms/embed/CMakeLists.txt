lightloom_layer(SOURCES embed.cpp USES lightloom_report)
