#pragma once

// How a plugin finds Afterimage and proves itself: the token and the sockets in the data folder.

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/result.hpp>

#include "disk.hpp"
#include "net/loop.hpp"

namespace afterimage::api {

Result<std::string> read_token(const std::filesystem::path& data);
/// Makes one if there is none, which only its owner may read.
Result<std::string> ensure_token(const std::filesystem::path& data);
/// How long it takes does not depend on where they differ.
bool is_same_token(std::string_view given, std::string_view token);

/// Listeners whose files, if they have any, go when they do.
using ListenerPtr = std::shared_ptr<net::Listener>;

/// Clears away the sockets of processes that have died, and listens at `api.sock` and at
/// `api-PORT.sock`, as far as other processes have left those names free.
Result<std::vector<ListenerPtr>> listen_in(const std::filesystem::path& data, std::uint16_t port,
                                           net::Loop& loop);

/// Every process's, dead or alive, with `api.sock` first.
std::vector<std::filesystem::path> sockets_in(const std::filesystem::path& data);
/// Whether its process has died.
bool is_abandoned(const std::filesystem::path& socket);

// For a command, which may wait. Connecting, and each read or write, gives up after `patience`.
Result<Descriptor> dial(const std::filesystem::path& socket, std::chrono::seconds patience);
Result<Descriptor> dial(const Address& address, std::chrono::seconds patience);

}  // namespace afterimage::api
