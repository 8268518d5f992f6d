#define BOOST_TEST_MODULE bitdose
#include <boost/test/unit_test.hpp>
