(define (problem hungry) (:domain doors)
  (:objects bed küche - room)
  (:init (at bed) (door bed hall) (door hall küche))
  (:goal (at küche)))
