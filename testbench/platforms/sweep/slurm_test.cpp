#include <csignal>

#include <boost/test/unit_test.hpp>

#include "lightloom/testbench/platforms/sweep/sweep_support.hpp"

BOOST_AUTO_TEST_SUITE(sweep_on_slurm)

using namespace lightloom::testbench;
using namespace lightloom::testbench::sweeps;

/// Mocks of Slurm's programs for several clusters, which handle options and variables as the manual pages
/// say. The job array is stored in the file CLUSTER.queue. It stays there for two calls of squeue, or for as
/// long as the file `hold` exists, and then runs.
struct MockClusters {
  MockClusters() {
    add_program("scontrol",
                R"(case $cluster in *,*) exit 1;; esac; echo Configuration; cat $cluster.config)");
    add_program("sacctmgr", "printf '%s\\n' local north south");
    add_program("sbatch", R"(last=0
      for word; do case $word in --array=*) last=${word#--array=0-};; esac; done
      echo "$last $word" >$LANDS_ON.queue; echo $((last + 1)) >tasks; : >polls
      if [ $LANDS_ON = local ]; then echo 17; else echo "17;$LANDS_ON"; fi)");
    add_program("squeue", R"(echo >>polls
      [ $cluster = local ] || echo "CLUSTER: $cluster"
      if env | grep -q ^SQUEUE_ || [ ! -e $cluster.queue ]; then exit 0; fi
      if [ -e hold ] || [ $(wc -l <polls) -lt 2 ]; then echo 17; exit 0; fi
      read last script <$cluster.queue; rm $cluster.queue
      for task in $(seq 0 $last); do SLURM_ARRAY_TASK_ID=$task sh "$script"; done)");
    add_program("scancel", "env | grep -q ^SCANCEL_ || rm $cluster.queue");
    write_file("local.config", "MaxArraySize = 1001\n");
    write_file("north.config", "MaxArraySize = 3\n");
    write_file("south.config", "MaxArraySize = 2\n");
  }

  static void add_program(const std::string& name, const std::string& body) {
    write_file("mock/" + name, R"(#!/bin/sh
      cluster=${SLURM_CLUSTERS:-local}
      for word; do case $word in --clusters=*) cluster=${word#*=};; esac; done
      )" + body + "\n");
    permissions(scratch() / "mock" / name, std::filesystem::perms::owner_all);
  }

  static std::string command(const std::string& variables, const std::string& options = "") {
    return "unset SLURM_CLUSTERS SBATCH_CLUSTERS; exec env PATH=$PWD/mock:$PATH " + variables +
           " lightloom sweep fabric.kind=pops fabric.d=2 fabric.g=2 --vary seed=1..5 --out a --slurm " +
           options + " >out 2>err";
  }

  /// Runs the whole sweep from scratch, and returns the number of tasks in its job array.
  static int tasks_with(const std::string& variables, const std::string& options = "") {
    remove_all(scratch() / "a");
    BOOST_REQUIRE_MESSAGE(Background(command(variables, options)).finish() == 0,
                          variables << ' ' << options << ": " << read_file("err"));
    BOOST_TEST(column_of("a", "status") == "ok ok ok ok ok");
    return std::stoi(read_file("tasks"));
  }

  static void wait_until_polled() {
    BOOST_REQUIRE(wait_until([] { return !read_file("polls").empty(); }));
  }
};

BOOST_FIXTURE_TEST_CASE(filters_in_the_environment_do_not_hide_a_queued_array, MockClusters) {
  BOOST_TEST(tasks_with("LANDS_ON=local SQUEUE_LICENSES=x SQUEUE_ACCOUNT=x SQUEUE_NAMES=x SQUEUE_PARTITION=x "
                        "SQUEUE_QOS=x SQUEUE_STATES=R SQUEUE_USERS=x SQUEUE_LOCAL=1 SQUEUE_FORMAT2=name") ==
             5);
}

BOOST_FIXTURE_TEST_CASE(the_limit_and_the_queue_are_those_of_the_chosen_cluster, MockClusters) {
  for (const char* options : {"--sbatch=--clusters=north", "--sbatch=--clusters --sbatch=north",
                              "--sbatch=-Mnorth", "--sbatch=-M --sbatch=north", "'--sbatch=-M north'",
                              "--sbatch=--cluster=north --sbatch=--cluster-constraint=south"}) {
    BOOST_TEST(tasks_with("LANDS_ON=north SLURM_CLUSTERS=south", options) == 3, options);
  }
  BOOST_TEST(tasks_with("LANDS_ON=north SBATCH_CLUSTERS=north") == 3);
  BOOST_TEST(tasks_with("LANDS_ON=north SLURM_CLUSTERS=north SBATCH_CLUSTERS=south") == 3);
}

BOOST_FIXTURE_TEST_CASE(an_array_fits_every_cluster_that_may_get_it, MockClusters) {
  BOOST_TEST(tasks_with("LANDS_ON=north", "--sbatch=--clusters=north,south") == 2);
  BOOST_TEST(tasks_with("LANDS_ON=north", "--sbatch=--clusters=all") == 2);
  BOOST_TEST(tasks_with("LANDS_ON=north", "--sbatch=--clusters=down,north") == 3);
  remove_all(scratch() / "a");
  BOOST_TEST(Background(command("", "--sbatch=--clusters=down")).finish() == 2);
  BOOST_TEST(read_file("err").find("no MaxArraySize for down") != std::string::npos);
}

BOOST_FIXTURE_TEST_CASE(an_interrupt_cancels_on_the_chosen_cluster_whatever_the_filters, MockClusters) {
  write_file("hold", "");
  Background sweep(command("LANDS_ON=north SCANCEL_PARTITION=x SCANCEL_STATE=RUNNING", "--sbatch=-Mnorth"));
  wait_until_polled();
  BOOST_TEST(exists(scratch() / "north.queue"));
  kill(sweep.id(), SIGTERM);
  BOOST_TEST(sweep.finish() == 128 + SIGTERM);
  BOOST_TEST(!exists(scratch() / "north.queue"));
}

BOOST_FIXTURE_TEST_CASE(a_resumed_sweep_asks_the_cluster_that_has_its_array, MockClusters) {
  write_file("hold", "");
  Background killed(command("LANDS_ON=local"));
  wait_until_polled();
  kill(killed.id(), SIGKILL);
  killed.finish();

  Background resumed(command("LANDS_ON=south SLURM_CLUSTERS=south"));
  BOOST_REQUIRE(
      wait_until([] { return read_file("err").find("Waiting for Slurm job 17") != std::string::npos; }));
  remove(scratch() / "hold");
  BOOST_TEST(resumed.finish() == 0);
  BOOST_TEST(column_of("a", "status") == "ok ok ok ok ok");
}

BOOST_AUTO_TEST_SUITE_END()
