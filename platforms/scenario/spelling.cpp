#include "lightloom/platforms/scenario/spelling.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <boost/algorithm/string/replace.hpp>

namespace lightloom::scenario {
namespace {

/// British and American stems. Broader rules, such as "our" to "or", would also accept typing mistakes.
constexpr auto spelling_stems = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"acknowledgement", "acknowledgment"},
    {"ageing", "aging"},
    {"aluminium", "aluminum"},
    {"analogue", "analog"},
    {"artefact", "artifact"},
    {"behaviour", "behavior"},
    {"cancelled", "canceled"},
    {"cancelling", "canceling"},
    {"catalogue", "catalog"},
    {"centred", "centered"},
    {"centre", "center"},
    {"channelled", "channeled"},
    {"colour", "color"},
    {"defence", "defense"},
    {"favour", "favor"},
    {"fibre", "fiber"},
    {"flavour", "flavor"},
    {"grey", "gray"},
    {"honour", "honor"},
    {"labelled", "labeled"},
    {"labelling", "labeling"},
    {"levelled", "leveled"},
    {"levelling", "leveling"},
    {"licence", "license"},
    {"metre", "meter"},
    {"modelled", "modeled"},
    {"modelling", "modeling"},
    {"neighbour", "neighbor"},
    {"programme", "program"},
    {"queueing", "queuing"},
    {"signalled", "signaled"},
    {"signalling", "signaling"},
    {"travelled", "traveled"},
    {"travelling", "traveling"},
    {"tunnelled", "tunneled"},
    {"tunnelling", "tunneling"},
});

/// The position of the "s" in a form of a verb such as serialise or analyse, or npos for any other word.
std::size_t position_of_verb_s(std::string_view word) {
  constexpr std::array<std::string_view, 9> endings{"se",   "sed",    "ses",     "ser",  "sers",
                                                    "sing", "sation", "sations", "sable"};
  for (const std::string_view ending : endings) {
    if (!word.ends_with(ending)) continue;
    const std::string_view stem = word.substr(0, word.size() - ending.size());
    // The letter before the "i" rules out noise, raise, pairwise and precise.
    const bool is_verb = stem.size() > 3 && stem.ends_with('i') &&
                         std::string_view("aowc").find(stem[stem.size() - 2]) == std::string_view::npos;
    if (is_verb || stem.ends_with("ly")) return stem.size();
  }
  return std::string_view::npos;
}

std::string american_spelling(std::string_view name) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
  std::string text(name);
  for (const auto& [british, american] : spelling_stems)
    boost::algorithm::replace_all(text, british, american);
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_not_of(letters, start), text.size());
    const std::size_t position = position_of_verb_s(std::string_view(text).substr(start, end - start));
    if (position != std::string_view::npos) text[start + position] = 'z';
    start = end + 1;
  }
  return text;
}

}  // namespace

bool same_apart_from_spelling(std::string_view one, std::string_view other) {
  return american_spelling(one) == american_spelling(other);
}

std::string declared_spelling(std::string_view name, std::span<const std::string> declared) {
  if (std::ranges::count(declared, name) > 0) return std::string(name);
  const auto found = std::ranges::find(declared, american_spelling(name), american_spelling);
  return found != declared.end() ? *found : std::string(name);
}

}  // namespace lightloom::scenario
