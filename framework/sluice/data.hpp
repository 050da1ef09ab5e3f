#pragma once

#include <sluice/data/condition.hpp>
#include <sluice/data/database.hpp>
#include <sluice/data/errors.hpp>
#include <sluice/data/repository.hpp>
#include <sluice/data/table.hpp>
#include <sluice/data/types.hpp>
