// sylvite-bench: every operator beside its peers, on every device. Takes Google Benchmark's flags.
#include "apps/bench/harness.h"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("sylvite", sylvite_version());
  sylvite::bench::add_all_suites();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}
