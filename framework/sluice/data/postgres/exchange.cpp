#include <sluice/data/postgres/exchange.hpp>

#include <sluice/data/postgres/failure.hpp>

#include <algorithm>

namespace sluice::data::postgres {
namespace {

/// Commands that are sent before their results are awaited, so that a long batch holds neither the loop nor memory.
constexpr std::size_t commands_per_window = 512;

}  // namespace

void Exchange::start(Ref<const Request> request, Delivery delivery) {
  const bool is_outside_transaction = PQtransactionStatus(connection_) == PQTRANS_IDLE;
  if (is_outside_transaction) statements_.begin_epoch();
  request_ = std::move(request);
  delivery_ = delivery;
  commands_sent_ = 0;
  is_synced_ = is_aborted_ = false;
  may_start_again_ = is_outside_transaction && deferred_.empty();
  if (request_->expect == Expect::script) return send_script();
  send_window();
}

// Pipeline mode takes one statement at a time.
void Exchange::send_script() {
  std::string sql;
  for (const Command& command : std::exchange(deferred_, {})) sql += command.statement->sql + ";";
  sql += request_->commands.front().statement->sql;
  statements_.begin_epoch();
  check_sent(PQexitPipelineMode(connection_) != 0 ? PQsendQuery(connection_, sql.c_str()) : 0);
}

void Exchange::send_window() {
  steps_.clear();
  current_step_ = 0;
  const auto& commands = request_->commands;
  if (error_ || is_aborted_) {
    // A Sync alone would commit what has run.
    if (!error_) send({own_statement("rollback")}, {Step::Role::own});
    commands_sent_ = commands.size();
  } else if (commands_sent_ == 0) {
    for (const Command& command : deferred_) send(command, {Step::Role::own});
    deferred_.clear();
  }
  const std::size_t end = std::min(commands.size(), commands_sent_ + commands_per_window);
  for (; commands_sent_ < end && !is_broken_; ++commands_sent_)
    send(commands[commands_sent_], {Step::Role::requested, commands_sent_});
  // libpq can refuse one command on a sound connection, and a Sync would commit the others.
  if (is_broken_) return;
  is_synced_ = commands_sent_ == commands.size();
  check_sent(is_synced_ ? PQpipelineSync(connection_) : PQsendFlushRequest(connection_));
  begin_step();
}

void Exchange::send(const Command& command, Step step) {
  using Use = StatementCache::Use;
  auto [use, prepared] = statements_.choose(command, may_start_again_ && step.command == 0);
  const char* const sql = command.statement->sql.c_str();
  Parameters& bound = parameters_;
  bound.encode(command.values);
  if (use == Use::prepare_first) {
    check_sent(
        PQsendPrepare(connection_, prepared->name.c_str(), sql, bound.count(), prepared->parameter_types.data()));
    steps_.push_back({Step::Role::preparing, step.command, prepared});
  }
  if (use == Use::unnamed) {
    const Oid* types = (prepared ? prepared->parameter_types : bound.types).data();
    check_sent(PQsendQueryParams(connection_, sql, bound.count(), types, bound.addresses.data(), bound.lengths.data(),
                                 bound.are_binary.data(), 0));
  } else {
    check_sent(PQsendQueryPrepared(connection_, prepared->name.c_str(), bound.count(), bound.addresses.data(),
                                   bound.lengths.data(), bound.are_binary.data(), prepared->asks_for_binary ? 1 : 0));
  }
  step.prepared = std::move(prepared);
  step.was_cached = use == Use::by_name;
  steps_.push_back(std::move(step));
}

void Exchange::check_sent(int status) {
  if (status == 0 && !is_broken_) break_down(ConnectionLost("lost PostgreSQL: " + last_message(connection_)));
}

// libpq takes the mode only between the end of one step's results and the first look at the next one's.
void Exchange::begin_step() noexcept {
  reply_.shape = nullptr;
  if (delivery_ == Delivery::whole || current_step_ >= steps_.size()) return;
  if (steps_[current_step_].role != Step::Role::requested) return;
#ifdef LIBPQ_HAS_CHUNK_MODE
  PQsetChunkedRowsMode(connection_, 32);
#else
  PQsetSingleRowMode(connection_);
#endif
}

Exchange::Event Exchange::next() {
  for (;;) {
    result_.reset();
    if (is_broken_) return Event::broken;
    if (PQisBusy(connection_) != 0) return Event::needs_input;
    result_.reset(PQgetResult(connection_));
    if (const std::optional<Event> event = result_ ? interpret() : end_step()) return *event;
  }
}

std::optional<Exchange::Event> Exchange::end_step() {
  if (request_->expect == Expect::script) {
    check_sent(PQenterPipelineMode(connection_));
    return is_broken_ ? Event::broken : finish();
  }
  // A failure to commit is one more step than was sent.
  if (current_step_++ > steps_.size()) return break_down(ConnectionLost("lost track of PostgreSQL's replies"));
  if (current_step_ == steps_.size() && !is_synced_) {
    send_window();
  } else {
    begin_step();
  }
  return std::nullopt;
}

std::optional<Exchange::Event> Exchange::interpret() {
  bool is_last = true;
  switch (PQresultStatus(result_.get())) {
#ifdef LIBPQ_HAS_CHUNK_MODE
    case PGRES_TUPLES_CHUNK:
#endif
    case PGRES_SINGLE_TUPLE: is_last = false; [[fallthrough]];
    case PGRES_TUPLES_OK:
    case PGRES_COMMAND_OK:
    case PGRES_EMPTY_QUERY: return make_reply(is_last) ? std::optional(Event::reply) : std::nullopt;
    case PGRES_PIPELINE_SYNC: return finish();
    case PGRES_COPY_IN:
    case PGRES_COPY_OUT:
    case PGRES_COPY_BOTH: return break_down(SqlError("COPY to or from the client is not supported"));
    default: note_failure(); return std::nullopt;
  }
}

bool Exchange::make_reply(bool is_last) {
  PGresult* const result = result_.get();
  const bool has_rows = !is_last || PQresultStatus(result) == PGRES_TUPLES_OK;
  if (!has_rows) {
    const std::string_view tag = PQcmdStatus(result);
    if (tag == "DISCARD ALL" || tag == "DEALLOCATE ALL") statements_.forget_all();
  }
  if (current_step_ >= steps_.size()) return false;
  const Step& step = steps_[current_step_];
  if (step.role == Step::Role::preparing) step.prepared->is_on_server = true;
  if (step.role != Step::Role::requested) return false;
  if (step.prepared) step.prepared->gives_rows = has_rows;
  if (has_rows && reply_.shape == nullptr) {
    Shape& shape = step.prepared ? step.prepared->shape : unnamed_shape_;
    shape.fit(*result);
    reply_.shape = &shape;
    if (step.was_cached && !step.prepared->asks_for_binary) step.prepared->asks_for_binary = shape.has_binary_form();
  }
  reply_ = {step.command, result, reply_.shape, is_last};
  return true;
}

// Also for the steps that are skipped after a failure.
void Exchange::note_failure() {
  const bool is_first = PQresultStatus(result_.get()) != PGRES_PIPELINE_ABORTED && !error_;
  if (is_first) error_ = to_error(*result_);
  is_broken_ = PQstatus(connection_) != CONNECTION_OK || (error_ && error_->is<ConnectionLost>());
  if (current_step_ >= steps_.size()) return;
  const Step& step = steps_[current_step_];
  const bool is_stale = is_first && step.was_cached && suggests_stale_statement(*result_);
  if (is_stale || step.role == Step::Role::preparing) statements_.retire(*step.prepared);
  if (is_stale && step.command == 0) must_start_again_ = std::exchange(may_start_again_, false);
}

std::optional<Exchange::Event> Exchange::finish() {
  if (std::exchange(must_start_again_, false) && !is_aborted_) {
    error_.reset();
    commands_sent_ = 0;
    statements_.begin_epoch();
    send_window();
    return std::nullopt;
  }
  result_.reset();
  steps_.clear();
  request_ = {};
  return Event::ended;
}

Exchange::Event Exchange::break_down(Error error) {
  error_ = std::move(error);
  is_broken_ = true;
  return Event::broken;
}

}  // namespace sluice::data::postgres
