/* The schedule of sum (paired) on POPS(4,4), from `lightloom tables`.
   A step is slot, cell, operand, tag, channel, words, action, 0. */
#ifndef SUM_TABLES_H
#define SUM_TABLES_H

#include "lightloom/kernels/hal/nic_registers.h"

#define SUM_NODES 16
#define SUM_SLOTS 4
#define SUM_CELLS 2
#define SUM_WORD_BYTES 5

static const struct lightloom_step sum_node_0[] = {
    {0, 0, 0, 0, 2, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {0, 1, 15, 1, 0, 1, LIGHTLOOM_ACTION_SEND, 0},
    {1, 0, 0, 0, 2, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 0, 0, 0, 2, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {2, 0, 8, 0, 2, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {2, 0, 0, 0, 1, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {3, 0, 12, 0, 1, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {3, 0, 0, 0, 1, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {4, 0, 14, 0, 1, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
};

static const struct lightloom_step sum_node_1[] = {
    {0, 0, 0, 0, 3, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {0, 1, 16, 1, 1, 1, LIGHTLOOM_ACTION_SEND, 0},
    {1, 0, 2, 0, 3, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 0, 0, 0, 3, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {2, 0, 10, 0, 3, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {2, 0, 13, 0, 1, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_2[] = {
    {0, 0, 4, 0, 2, 1, LIGHTLOOM_ACTION_SEND, 0},
    {0, 0, 0, 0, 0, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {1, 1, 15, 1, 0, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 1, 23, 1, 2, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_3[] = {
    {0, 0, 5, 0, 3, 1, LIGHTLOOM_ACTION_SEND, 0},
    {0, 0, 0, 0, 1, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {1, 1, 17, 1, 1, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 1, 24, 1, 3, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_4[] = {
    {0, 0, 0, 0, 2, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {0, 1, 17, 1, 0, 1, LIGHTLOOM_ACTION_SEND, 0},
    {1, 0, 1, 0, 2, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 0, 0, 0, 2, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {2, 0, 9, 0, 2, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {2, 0, 12, 0, 0, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_5[] = {
    {0, 0, 0, 0, 3, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {0, 1, 18, 1, 1, 1, LIGHTLOOM_ACTION_SEND, 0},
    {1, 0, 3, 0, 3, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 0, 0, 0, 3, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {2, 0, 11, 0, 3, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {2, 0, 0, 0, 0, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {3, 0, 13, 0, 0, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {3, 0, 14, 0, 0, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_6[] = {
    {0, 0, 6, 0, 2, 1, LIGHTLOOM_ACTION_SEND, 0},
    {0, 0, 0, 0, 0, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {1, 1, 16, 1, 0, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 1, 25, 1, 2, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_7[] = {
    {0, 0, 7, 0, 3, 1, LIGHTLOOM_ACTION_SEND, 0},
    {0, 0, 0, 0, 1, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {1, 1, 18, 1, 1, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 1, 26, 1, 3, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_8[] = {
    {0, 0, 0, 0, 0, 1, LIGHTLOOM_ACTION_SEND, 0},
    {0, 0, 0, 0, 2, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {1, 1, 19, 1, 2, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 0, 0, 0, 0, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {2, 1, 23, 1, 0, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {2, 1, 27, 1, 2, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_9[] = {
    {0, 0, 1, 0, 1, 1, LIGHTLOOM_ACTION_SEND, 0},
    {0, 0, 0, 0, 3, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {1, 1, 21, 1, 3, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 0, 0, 0, 1, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {2, 1, 25, 1, 1, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {2, 0, 0, 0, 2, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {3, 1, 27, 1, 2, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {3, 1, 29, 1, 3, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_10[] = {
    {0, 0, 0, 0, 0, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {0, 1, 19, 1, 2, 1, LIGHTLOOM_ACTION_SEND, 0},
    {1, 0, 4, 0, 0, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 0, 8, 0, 0, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_11[] = {
    {0, 0, 0, 0, 1, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {0, 1, 20, 1, 3, 1, LIGHTLOOM_ACTION_SEND, 0},
    {1, 0, 6, 0, 1, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 0, 9, 0, 1, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_12[] = {
    {0, 0, 2, 0, 0, 1, LIGHTLOOM_ACTION_SEND, 0},
    {0, 0, 0, 0, 2, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {1, 1, 20, 1, 2, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 0, 0, 0, 0, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {2, 1, 24, 1, 0, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {2, 0, 0, 0, 3, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {3, 1, 28, 1, 3, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {3, 0, 0, 0, 2, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {4, 1, 29, 1, 2, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
};

static const struct lightloom_step sum_node_13[] = {
    {0, 0, 3, 0, 1, 1, LIGHTLOOM_ACTION_SEND, 0},
    {0, 0, 0, 0, 3, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {1, 1, 22, 1, 3, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 0, 0, 0, 1, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {2, 1, 26, 1, 1, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {2, 1, 28, 1, 3, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_14[] = {
    {0, 0, 0, 0, 0, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {0, 1, 21, 1, 2, 1, LIGHTLOOM_ACTION_SEND, 0},
    {1, 0, 5, 0, 0, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 0, 10, 0, 0, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_step sum_node_15[] = {
    {0, 0, 0, 0, 1, 0, LIGHTLOOM_ACTION_LISTEN, 0},
    {0, 1, 22, 1, 3, 1, LIGHTLOOM_ACTION_SEND, 0},
    {1, 0, 7, 0, 1, 1, LIGHTLOOM_ACTION_TAKE_ADD, 0},
    {1, 0, 11, 0, 1, 1, LIGHTLOOM_ACTION_SEND, 0},
};

static const struct lightloom_table sum_tables[SUM_NODES] = {
    {sum_node_0, 9},
    {sum_node_1, 6},
    {sum_node_2, 4},
    {sum_node_3, 4},
    {sum_node_4, 6},
    {sum_node_5, 8},
    {sum_node_6, 4},
    {sum_node_7, 4},
    {sum_node_8, 6},
    {sum_node_9, 8},
    {sum_node_10, 4},
    {sum_node_11, 4},
    {sum_node_12, 9},
    {sum_node_13, 6},
    {sum_node_14, 4},
    {sum_node_15, 4},
};

#endif
