// The real-time tasks of a run.

function responseCard(tasks) {
  const {name, size} = multipleFor('ns', maxOf(tasks.map(task => task.deadline_ns)));
  const part = (label, colour, amount) => ({label, colour, values: tasks.map(task => Math.max(0, amount(task)) / size)});
  const bound = task => Math.max(task.bound_ns ?? 0, task.worst_response_ns);
  return barCard({title: 'Response times', caption: 'Over all nodes and jobs. A bar ends at the deadline, unless a response or the bound is later.'}, {
    names: tasks.map(task => task.name),
    parts: [
      part('best response', blue, task => task.best_response_ns),
      part('to the worst response', amber, task => task.worst_response_ns - task.best_response_ns),
      part('to the bound', faint, task => bound(task) - task.worst_response_ns),
      part('to the deadline', '#e3e8ee', task => task.deadline_ns - bound(task)),
    ],
    axisTitle: titled('Time from release', name), describe: amount => quantity(amount * size, 'ns'),
    totals: tasks.map(task => task.missed > 0 ? `${figure(task.missed)} missed`
      : `${quantity(task.worst_response_ns, 'ns')} ≤ ${isNumber(task.bound_ns) ? quantity(task.bound_ns, 'ns') : 'no bound'}`),
  });
}

// `slices` are the first intervals in which a task ran on node 0.
function taskChartCard(tasks, slices) {
  if (slices.length === 0) return null;
  const end = maxOf(slices.map(slice => slice.end_ns));
  const {name, size} = multipleFor('ns', end);
  const byUrgency = [...tasks].sort((one, other) => other.priority - one.priority).map(task => task.name);
  const names = distinct([...byUrgency, ...slices.map(slice => slice.task)]);
  return chartCard({title: 'Tasks on node 0', width: 'wide', height: 30 * names.length + 70, caption: 'When each task had the processor, from the start of the run.'}, {
    type: 'bar', labels: names,
    datasets: [{
      data: slices.map(({task, start_ns, end_ns}) => ({y: task, x: [start_ns / size, end_ns / size]})),
      backgroundColor: slices.map(({task}) => colourOf(names.indexOf(task))), maxBarThickness: 20, minBarLength: 1,
    }],
    scales: {x: axis(titled('Time', name), {min: 0, max: end / size, ticks: {includeBounds: false}}), y: namesAxis()},
    tooltip: {label: ({raw: {x: [from, to]}}) => `${quantity(from * size, 'ns')} to ${quantity(to * size, 'ns')}`},
    more: {indexAxis: 'y'},
  });
}

const taskCards = run => run.tasks && [taskChartCard(run.tasks, run.seen.task_slices), responseCard(run.tasks)];
