#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>

#include "adapters/over_streams.hpp"
#include "harness/session.hpp"
#include "mappings/boost_serialization.hpp"

// An archive is bound to its stream, so each call needs a new one. Binary data needs no locale.
struct BoostBinary {
  static void write(std::ostream& stream, const plain::RootRecord& value) {
    boost::archive::binary_oarchive archive(stream, boost::archive::no_codecvt);
    archive << value;
  }

  static plain::RootRecord read(std::istream& stream) {
    boost::archive::binary_iarchive archive(stream, boost::archive::no_codecvt);
    plain::RootRecord value{};
    archive >> value;
    return value;
  }
};

int main() {
  return harness::serve({{"boost-serialization", harness::load<OverStreams<BoostBinary>>}});
}
