#include <boost/test/unit_test.hpp>

#include "lightloom/kernels/fixed/q.hpp"

BOOST_AUTO_TEST_SUITE(fixed_point)

using namespace lightloom::fixed;

BOOST_AUTO_TEST_CASE(arithmetic_saturates_in_each_width) {
  BOOST_TEST((Q<4, 4>::from_integer(7) + Q<4, 4>::from_integer(1)).raw() == 127);
  BOOST_TEST((Q<8, 8>::from_integer(-100) - Q<8, 8>::from_integer(100)).raw() == -32768);
  BOOST_TEST((Q<16, 16>::from_integer(300) * Q<16, 16>::from_integer(300)).raw() == 2147483647);
  BOOST_TEST((Q<1, 31>::from_integer(-1) * Q<1, 31>::from_integer(-1)).raw() == 2147483647);
  BOOST_TEST((Q<16, 16>::from_integer(3) * Q<16, 16>::from_integer(-2)).raw() == -6 * 65536);
}

BOOST_AUTO_TEST_CASE(products_round_to_nearest_with_ties_away_from_zero) {
  using Number = Q<4, 4>;
  const auto half_of = [](int raw) { return int{(Number::from_raw(raw) * Number::from_raw(8)).raw()}; };
  BOOST_TEST(half_of(1) == 1);
  BOOST_TEST(half_of(-1) == -1);
  BOOST_TEST(half_of(5) == 3);
  BOOST_TEST(half_of(-5) == -3);
  BOOST_TEST(round_off(23, 4) == 1);
  BOOST_TEST(round_off(-23, 4) == -1);
  BOOST_TEST(round_off(-25, 4) == -2);
}

BOOST_AUTO_TEST_CASE(an_accumulator_saturates_only_when_read) {
  using Number = Q<8, 0>;
  Accumulator<Number> sum;
  sum.add(Number::from_integer(100));
  sum.add_product(Number::from_integer(50), Number::from_integer(4));
  BOOST_TEST(sum.saturated());
  BOOST_TEST(sum.value().raw() == 127);
  sum.add_product(Number::from_integer(-100), Number::from_integer(2));
  BOOST_TEST(!sum.saturated());
  BOOST_TEST(sum.value().raw() == 100);
}

BOOST_AUTO_TEST_SUITE_END()
