#include "call_table.hpp"

std::vector<blocking_tests::Call> blocking_tests::fortified_calls() { return call_table(); }
