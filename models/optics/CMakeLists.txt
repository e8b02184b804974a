lightloom_layer(
  SOURCES
    channel_grid.cpp components.cpp link_budget.cpp loss_chain.cpp receiver_noise.cpp
  USES lightloom_support
  PRIVATE Boost::headers)
