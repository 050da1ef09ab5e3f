#pragma once

#include <sluice/reactive.hpp>
#include <sluice/redis/client.hpp>
#include <sluice/redis/command.hpp>
#include <sluice/redis/errors.hpp>
#include <sluice/redis/message.hpp>
#include <sluice/redis/reply.hpp>
#include <sluice/redis/settings.hpp>
