/* The whole library. criterion.h, dlpack.h and probe.h are included on their own. */
#ifndef LOCKSTEP_LOCKSTEP_H
#define LOCKSTEP_LOCKSTEP_H

#include <lockstep/bench.h>
#include <lockstep/bisect.h>
#include <lockstep/call.h>
#include <lockstep/check.h>
#include <lockstep/compare.h>
#include <lockstep/compiled.h>
#include <lockstep/files.h>
#include <lockstep/format.h>
#include <lockstep/generate.h>
#include <lockstep/golden.h>
#include <lockstep/path.h>
#include <lockstep/program.h>
#include <lockstep/python.h>
#include <lockstep/reduce.h>
#include <lockstep/report.h>
#include <lockstep/result.h>
#include <lockstep/sequence.h>
#include <lockstep/shard.h>
#include <lockstep/signature.h>
#include <lockstep/split.h>
#include <lockstep/status.h>
#include <lockstep/suite.h>
#include <lockstep/trace.h>
#include <lockstep/undefined.h>
#include <lockstep/value.h>

#endif
