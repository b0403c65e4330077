#pragma once

namespace hcpa {

// The seconds by which a job missed its ideal time, by cause.
struct Losses {
  double kernel = 0;
  double network = 0;
  double copying = 0;
  double pcie = 0;
  double coordination = 0;
  double imbalance = 0;
  double rework = 0;
  double other_jobs = 0;
  double absent = 0;
  double unexplained = 0;

  // Leaves in `unexplained` what the other causes lack of `lost_seconds`.
  void close(double lost_seconds);
};

struct LossCause {
  const char* name;
  double Losses::*seconds;
};
inline constexpr LossCause loss_causes[] = {{"kernel", &Losses::kernel},
                                            {"network", &Losses::network},
                                            {"copying", &Losses::copying},
                                            {"pcie", &Losses::pcie},
                                            {"coordination", &Losses::coordination},
                                            {"imbalance", &Losses::imbalance},
                                            {"rework", &Losses::rework},
                                            {"other_jobs", &Losses::other_jobs},
                                            {"absent", &Losses::absent},
                                            {"unexplained", &Losses::unexplained}};

inline void Losses::close(double lost_seconds) {
  unexplained = 0;
  for (const LossCause& cause : loss_causes) lost_seconds -= this->*cause.seconds;
  unexplained = lost_seconds;
}

inline const LossCause& largest_loss(const Losses& losses) {
  const LossCause* largest = loss_causes;
  for (const LossCause& cause : loss_causes) {
    if (losses.*cause.seconds > losses.*largest->seconds) largest = &cause;
  }
  return *largest;
}

}  // namespace hcpa
