#include "behaviour/fixture.hpp"

sluice::HubSettings hub_test::settings() { return {}; }
