#pragma once

#include <sluice/json/byte_buffer.hpp>
#include <sluice/json/concepts.hpp>
#include <sluice/json/enum_names.hpp>
#include <sluice/json/errors.hpp>
#include <sluice/json/fields.hpp>
#include <sluice/json/iso8601.hpp>
#include <sluice/json/mapping.hpp>
#include <sluice/json/parse.hpp>
#include <sluice/json/reflection.hpp>
#include <sluice/json/utf8.hpp>
#include <sluice/json/value.hpp>
#include <sluice/json/write.hpp>
