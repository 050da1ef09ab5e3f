#pragma once

#include <sluice/web/detail/invocation.hpp>
#include <sluice/web/detail/to_response.hpp>
#include <sluice/web/detail/user_function.hpp>
#include <sluice/web/handler.hpp>
#include <sluice/web/handler_parameter.hpp>

// From a function with typed parameters to a HandlerFunction.
namespace sluice::detail {

template <class P>
concept IsParameter = requires(const ServerRequest& request) { HandlerParameter<P>::extract(request); };

template <class P>
concept IsAwaited = IsMono<decltype(HandlerParameter<P>::extract(std::declval<const ServerRequest&>()))>;

template <class P>
consteval ParameterInfo describe_parameter() {
  if constexpr (requires { typename HandlerParameter<P>::Reads; }) {
    return describe_parameter<typename HandlerParameter<P>::Reads>();
  } else if constexpr (requires { HandlerParameter<P>::info; }) {
    return HandlerParameter<P>::info;
  } else {
    return {};
  }
}

/// Fills `slot` if the parameter is one that is ready at once. Returns whether to go on to the next.
template <class P>
bool extract_ready(const ServerRequest& request, std::optional<P>& slot, Refusal& refusal) noexcept {
  if constexpr (!IsAwaited<P>) {
    try {
      Extracted<P> extracted = HandlerParameter<P>::extract(request);
      if (extracted.value) slot.emplace(*std::move(extracted.value));
      if (extracted.error) refusal.add(*extracted.error);
    } catch (...) {
      refusal.add(Error::current());
    }
  }
  return !refusal.is_final();
}

/// The same for one that has to be waited for: sets `awaited` up to fill `slot`.
template <class P>
bool extract_awaited(const ServerRequest& request, std::optional<P>& slot, AwaitedParameter& awaited,
                     Refusal& refusal) noexcept {
  if constexpr (IsAwaited<P>) {
    try {
      ServerRequest lent = request;
      auto value = lend_to([](const ServerRequest& own) { return HandlerParameter<P>::extract(own); }, lent);
      using Value = typename decltype(value)::value_type;
      awaited = {std::move(value).source(), &slot,
                 [](void* place, Item item) { static_cast<std::optional<P>*>(place)->emplace(item.take<Value>()); }};
    } catch (...) {
      refusal.add(Error::current());
    }
  }
  return !refusal.is_final();
}

template <class F, class Places, class... Declared>
class TypedHandler;

template <class F, std::size_t... I, class... Declared>
class TypedHandler<F, std::index_sequence<I...>, Declared...> {
  using Kept = Ref<const UserFunction<F>>;
  using Slots = json::detail::Pack<std::optional<std::remove_cvref_t<Declared>>...>;

  static constexpr std::array<ParameterInfo, sizeof...(I)> parameters{
      describe_parameter<std::remove_cvref_t<Declared>>()...};
  static_assert((0 + ... + int{parameters[I].reads_body()}) <= 1,
                "a request has one body, so a handler can take only one Body or Form");

 public:
  static constexpr Signature signature{parameters,
                                       describe_result<std::decay_t<std::invoke_result_t<const F&, Declared...>>>()};

  explicit TypedHandler(F handler) : handler_(keep_function(std::move(handler))) {}

  Mono<ServerResponse> operator()([[maybe_unused]] const ServerRequest& request) const {
    if constexpr (((std::is_same_v<Declared, ServerRequest> || std::is_same_v<Declared, const ServerRequest&>) &&
                   ...)) {
      return call_for_response(
          [&]() -> decltype(auto) { return handler_->template call<Declared...>((void(I), request)...); });
    } else if constexpr ((IsAwaited<std::remove_cvref_t<Declared>> || ...)) {
      return Mono<ServerResponse>(make_source({"handler"}, [handler = handler_, request](Receiver& down) {
        subscribe_invocation(std::make_unique<Waiting>(*handler, request), down);
      }));
    } else {
      Slots slots;
      Refusal refusal;
      (void)(extract_ready(request, json::detail::item_at<I>(slots), refusal) && ...);
      if (refusal) return mono::error(refusal.error());
      return call_with_slots(*handler_, slots);
    }
  }

 private:
  class Waiting final : public Invocation {
   public:
    Waiting(const UserFunction<F>& handler, const ServerRequest& request) noexcept : handler_(handler) {
      this->parameters = awaited_;
      (void)((extract_ready(request, json::detail::item_at<I>(slots_), refusal) && ...) &&
             (extract_awaited(request, json::detail::item_at<I>(slots_), awaited_[I], refusal) && ...));
    }

    Mono<ServerResponse> call() noexcept override { return call_with_slots(handler_, slots_); }

   private:
    const UserFunction<F>& handler_;
    Slots slots_;
    std::array<AwaitedParameter, sizeof...(I)> awaited_;
  };

  static Mono<ServerResponse> call_with_slots(const UserFunction<F>& handler, Slots& slots) noexcept {
    return call_for_response([&]() -> decltype(auto) {
      return handler.template call<Declared...>(*std::move(json::detail::item_at<I>(slots))...);
    });
  }

  Kept handler_;
};

template <class R, class... A>
json::detail::TypeList<A...> parameters_of(R (*)(A...));
template <class R, class C, class... A>
json::detail::TypeList<A...> parameters_of(R (C::*)(A...) const);
template <class R, class C, class... A>
json::detail::TypeList<A...> parameters_of(R (C::*)(A...));
template <class F>
auto parameters_of(const F&) -> decltype(parameters_of(&F::operator()));

/// A handler with what its types say about it.
struct DescribedHandler {
  HandlerFunction function;
  const Signature* signature = nullptr;
};

template <class F, class... Declared>
DescribedHandler to_handler(F handler, json::detail::TypeList<Declared...> /*parameters*/) {
  constexpr bool are_known = (IsParameter<std::remove_cvref_t<Declared>> && ...);
  static_assert(are_known,
                "a handler's parameter must be a ServerRequest, Path, Query, QueryParams, Header, Cookie, Attribute, "
                "Body or Form, or have a HandlerParameter specialisation");
  if constexpr (are_known && takes<F, Declared...>()) {
    using Typed = TypedHandler<F, std::index_sequence_for<Declared...>, Declared...>;
    return {Typed(std::move(handler)), &Typed::signature};
  } else {
    return {};
  }
}

template <class F>
DescribedHandler to_handler(F handler) {
  if constexpr (std::is_member_pointer_v<F>) {
    static_assert(!std::is_member_pointer_v<F>, "a member function needs its object: write {&Class::member, object}");
    return {};
  } else if constexpr (requires { parameters_of(handler); }) {
    return to_handler(std::move(handler), decltype(parameters_of(handler)){});
  } else {
    static_assert(std::is_invocable_v<F&, const ServerRequest&>,
                  "a handler is a function whose parameters name their types; only a lone ServerRequest can be auto");
    return to_handler(std::move(handler), json::detail::TypeList<const ServerRequest&>{});
  }
}

/// `object` is an instance of the method's class, or any kind of pointer to one.
template <class Object, class R, class C, class... A>
auto bind_method(R (C::*method)(A...) const, Object object) {
  return [method, object = std::move(object)](A... arguments) -> R {
    if constexpr (std::is_base_of_v<C, Object>) {
      return (object.*method)(std::forward<A>(arguments)...);
    } else {
      return ((*object).*method)(std::forward<A>(arguments)...);
    }
  };
}

template <class Object, class R, class C, class... A>
auto bind_method(R (C::* /*method*/)(A...), Object /*object*/) {
  static_assert(false, "handlers run on every loop at once, so a member function must be const");
  return [] {};
}

}  // namespace sluice::detail
