#include <data/behaviour/engine.hpp>

#include "postgres_server.hpp"

sluice::data::DatabaseSettings data_test::fresh_database() { return {.url = PostgresServer::shared().fresh_url()}; }
