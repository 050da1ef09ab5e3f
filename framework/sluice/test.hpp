#pragma once

// Tools for testing Monos and Fluxes. They report by throwing, so they work under any test runner.
#include <sluice/reactive.hpp>
#include <sluice/test/blocking_detector.hpp>
#include <sluice/test/step_verifier.hpp>
#include <sluice/test/test_publisher.hpp>
#include <sluice/test/virtual_time.hpp>
