#pragma once

namespace sluice::detail {

/// Base of objects that can be in one List. An object leaves its list when destroyed.
class ListLink {
 public:
  ListLink() = default;
  ListLink(const ListLink&) = delete;
  ListLink& operator=(const ListLink&) = delete;
  ~ListLink() { unlink(); }

  bool linked() const noexcept { return next_ != nullptr; }

  void unlink() noexcept {
    if (!linked()) return;
    previous_->next_ = next_;
    next_->previous_ = previous_;
    next_ = nullptr;
  }

 private:
  template <class>
  friend class List;

  ListLink* previous_ = nullptr;
  ListLink* next_ = nullptr;
};

/// An intrusive first-in, first-out list. It does not own its members.
template <class T>
class List {
 public:
  List() noexcept { ends_.previous_ = ends_.next_ = &ends_; }
  ~List() {
    while (pop_front() != nullptr) {
    }
  }

  bool empty() const noexcept { return ends_.next_ == &ends_; }
  T* front() const noexcept { return member(ends_.next_); }
  T* after(const T& current) const noexcept { return member(static_cast<const ListLink&>(current).next_); }

  /// Moves `item` here from whichever list it is in.
  void push_back(T& item) noexcept {
    ListLink& link = item;
    link.unlink();
    link.previous_ = ends_.previous_;
    link.next_ = &ends_;
    ends_.previous_->next_ = &link;
    ends_.previous_ = &link;
  }

  T* pop_front() noexcept {
    T* first = front();
    if (first != nullptr) ends_.next_->unlink();
    return first;
  }

  /// Moves all of `other`'s members to the back of this list.
  void splice_back(List& other) noexcept {
    if (other.empty()) return;
    other.ends_.next_->previous_ = ends_.previous_;
    ends_.previous_->next_ = other.ends_.next_;
    other.ends_.previous_->next_ = &ends_;
    ends_.previous_ = other.ends_.previous_;
    other.ends_.previous_ = other.ends_.next_ = &other.ends_;
  }

 private:
  T* member(ListLink* link) const noexcept { return link == &ends_ ? nullptr : static_cast<T*>(link); }

  ListLink ends_;
};

}  // namespace sluice::detail
