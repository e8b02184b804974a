lightloom_layer(SOURCES format.cpp)
