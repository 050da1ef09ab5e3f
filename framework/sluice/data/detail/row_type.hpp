#pragma once

#include <sluice/data/detail/codec.hpp>
#include <sluice/data/detail/row.hpp>
#include <sluice/data/table.hpp>
#include <sluice/reactive/detail/recipe.hpp>

#include <array>
#include <span>

namespace sluice::data::detail {

struct MemberInfo {
  std::string_view name;
  std::string_view json_name;
  /// What Table<T>::columns says of it.
  json::Field declared;
  Kind kind;
  bool is_nullable;
};

/// What untyped code needs to make elements of one type from rows.
struct RowType {
  /// One with no name for a type that is a whole row by itself, such as `long`.
  std::span<const MemberInfo> members;
  /// Makes an element and gives it to `taker`. `column` follows the column that is being read, for an error to name.
  /// Returns false if that one does not fit; a `from_json` may throw instead.
  bool (*read)(const Cell* cells, const std::size_t* column_of_member, std::size_t& column, ItemTaker& taker);
};

/// In a ColumnPlan, a member that is left as it is.
inline constexpr std::size_t no_column = SIZE_MAX;

/// Makes the row's element and gives it to `taker`. Throws MappingError.
void read_row(const Row& row, const RowType& type, ItemTaker& taker);

template <class T, class... M>
consteval auto describe_members(json::detail::TypeList<M...> /*members*/) {
  std::array<MemberInfo, sizeof...(M)> list{MemberInfo{{}, {}, {}, kind_of<M>, is_optional<M>}...};
  if constexpr (requires { Table<T>::columns; }) {
    [&]<std::size_t... I>(std::index_sequence<I...>) consteval {
      using json::detail::item_at;
      ((list[json::member_index<T>(item_at<I>(Table<T>::columns).pointer)].declared =
            item_at<I>(Table<T>::columns).field),
       ...);
    }(std::make_index_sequence<decltype(Table<T>::columns)::size>{});
  }
  for (std::size_t i = 0; i != list.size(); ++i) {
    list[i].name = json::member_names<T>[i];
    list[i].json_name = json::fields<T>[i].name;
    // A member that JSON only hides, such as a password's hash, is still stored.
    list[i].declared.ignored |= json::fields<T>[i].ignored && list[i].kind == Kind::unreadable;
  }
  return list;
}

template <class T>
consteval auto describe_row() {
  if constexpr (FitsColumn<T>) {
    return std::array{MemberInfo{{}, {}, {}, kind_of<T>, is_optional<T>}};
  } else {
    static_assert(json::PlainStruct<T> && std::is_default_constructible_v<T>,
                  "A row is read into a plain struct, or into one number, bool, string, enum or time point.");
    return describe_members<T>(json::detail::FieldTypes<T>{});
  }
}

template <class T>
inline constexpr auto members_of = describe_row<T>();

template <bool Ignored, class M>
[[gnu::always_inline]] inline bool read_member(const Cell* cells, std::size_t source, std::size_t& column, M& member) {
  static_assert(Ignored || FitsColumn<M>,
                "A member's type fits no column; mark it ignored() in the columns of the struct's data::Table.");
  if constexpr (Ignored || !FitsColumn<M>) {
    return true;
  } else {
    column = source;
    return source == no_column || read_cell(cells[source], member);
  }
}

template <class T, std::size_t... I, class... M>
bool read_members(std::index_sequence<I...> /*members*/, const Cell* cells, const std::size_t* sources,
                  std::size_t& column, M&... members) {
  return (read_member<members_of<T>[I].declared.ignored>(cells, sources[I], column, members) && ...);
}

template <class T>
bool read_element(const Cell* cells, const std::size_t* sources, std::size_t& column, ItemTaker& taker) {
  T element{};
  const auto read = [&](auto&... members) {
    return read_members<T>(std::make_index_sequence<sizeof...(members)>{}, cells, sources, column, members...);
  };
  if constexpr (FitsColumn<T>) {
    if (!read(element)) return false;
  } else {
    if (!json::apply_members(element, read)) return false;
  }
  taker.take(Item::of(element));
  return true;
}

template <class T>
inline constexpr RowType row_type{members_of<T>, read_element<T>};

}  // namespace sluice::data::detail
