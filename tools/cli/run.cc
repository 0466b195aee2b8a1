#include "tools/cli/run.h"

#include "tools/cli/console.h"
#include "tools/cli/inputs.h"
#include "tools/cli/json.h"

namespace tenon::cli {

Status Run(const RunArguments& arguments) {
  TENON_ASSIGN(const Session session,
               Session::Load(arguments.model, arguments.session));
  PrintWarnings(session.warnings());
  TENON_ASSIGN(Inputs inputs, Inputs::Read(session, arguments.inputs));
  if (arguments.random)
    TENON_TRY(inputs.MakeUpMissing(session, arguments.session.dims));
  const auto outputs = session.Run(inputs.values);
  TENON_TRY(inputs.Explain(outputs.status()));
  TENON_ASSIGN(const auto reports,
               ReportOutputs(session.outputs(), *outputs, arguments.report));
  arguments.json ? PrintJson(reports) : PrintText(reports);
  return Ok();
}

}  // namespace tenon::cli
