lightloom_layer(
  SOURCES
    bisection.cpp comparison.cpp distances.cpp generators.cpp isomorphism.cpp renumbering.cpp topology.cpp
  USES lightloom_support
  PRIVATE Boost::headers)
