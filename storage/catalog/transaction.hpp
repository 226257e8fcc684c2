#pragma once

#include <string>
#include <utility>
#include <vector>

#include "catalog/database.hpp"

namespace afterimage::catalog {

enum class Access { read, write };

/// The first failure sticks: from then on no statement runs and every query gives no rows. So work
/// is written straight through, and asks `commit` once, at the end.
class Transaction {
 public:
  Transaction(Connection& connection, Access access) : connection_{&connection} {
    script(
        std::string{access == Access::write ? dialect().begin_writing : dialect().begin_reading});
  }

  const Dialect& dialect() const { return connection_->dialect(); }

  Rows query(const std::string& sql, const std::vector<Parameter>& parameters = {}) {
    Rows rows;
    status_ = status_.and_then([&] { return connection_->query(sql, parameters); })
                  .map([&](Rows&& found) { rows = std::move(found); });
    return rows;
  }

  /// The first value of the first row, or zero.
  std::int64_t number(const std::string& sql, const std::vector<Parameter>& parameters = {}) {
    const Rows rows = query(sql, parameters);
    return rows.empty() ? 0 : rows.front().front().number;
  }

  void script(const std::string& sql) {
    status_ = status_.and_then([&] { return connection_->script(sql); });
  }

  /// Fails the transaction, unless it has failed already.
  void reject(Errc code, std::string message) {
    if (status_) {
      status_ = fail(code, std::move(message));
    }
  }

  const Result<>& status() const { return status_; }

  /// If this fails the transaction may still be open, and the connection must be dropped.
  [[nodiscard]] Result<> commit() {
    script("COMMIT");
    return status_;
  }

 private:
  Connection* connection_;
  Result<> status_;
};

}  // namespace afterimage::catalog
